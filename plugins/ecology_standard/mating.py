"""Mate. The animal that starts it bears the child and pays for it, whichever its sex."""

from ecology import Animal, Behaviour, Field, Setting, Target, World
from ecology_standard.experience import look_of, remember

_REBUFF = -0.1


def mate(me: Animal, target: Target, world: World) -> float:
    rules, partner = world.mating, target.animal
    willing = target.is_ready and partner.sex != me.sex and partner.age >= rules.age
    if not (willing and me.breed(partner, rules.cost)):
        return _REBUFF
    me.fertile_from = world.tick + rules.interval
    remember(me, look_of(target, me, world), 1.0)
    return 1.0


MATE = Behaviour(
    "mate",
    mate,
    needs=["adjacent", "animal"],
    help="Try to have a child with the target.",
    fields=[Field("fertile_from", 0, "The tick from which it can breed again.", hidden=True)],
    settings=[
        Setting(
            "mating.age", 50, "The youngest that can breed.", unit="ticks", low=0, published="50"
        ),
        Setting(
            "mating.interval", 50, "The wait between births.", unit="ticks", low=0, published="50"
        ),
        Setting(
            "mating.cost",
            1500.0,
            "What a mother gives her child.",
            unit="energy",
            low=0,
            high=1e8,
            published="5,000",
        ),
        Setting("mating.reserve", 1500.0, "What she must have left.", unit="energy", low=0),
    ],
)
