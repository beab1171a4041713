"""Wander, move towards and move away."""

from ecology import Account, Animal, Behaviour, Setting, Target, World
from ecology_standard.experience import appeal
from ecology_standard.genes import TOP

MOVING = Account("moving")
# The eight directions in order round the compass, and where each (dx, dy) stands among them.
EAST = (1, 1, 0, -1, -1, -1, 0, 1)
NORTH = (0, 1, 1, 1, 0, -1, -1, -1)
_COMPASS = (5, 4, 3, 6, 0, 2, 7, 0, 1)


def heading_of(dx: int, dy: int) -> int:
    """Return the direction, from 0 to 7, of the first step towards an offset."""
    return _COMPASS[3 * ((dx > 0) - (dx < 0)) + (dy > 0) - (dy < 0) + 4]


def walk(me: Animal, dx: int, dy: int, steps: int, world: World) -> int:
    """Walk towards an offset, side-stepping what is in the way, until next to it or out of steps.

    Return how many steps were taken. Slow ground uses steps up, and what is owed is spent resting.
    """
    time, taken = 0.0, 0
    while time < steps and (abs(dx) > 1 or abs(dy) > 1):
        ahead, swerve, side, heading = heading_of(dx, dy), 0, 0, 0
        while swerve < 3:
            if swerve == 1:
                side = 2 * world.below(2) - 1
            heading = (ahead + (0 if swerve == 0 else side if swerve == 1 else -side)) & 7
            if me.step(EAST[heading], NORTH[heading]):
                break
            swerve += 1
        if swerve == 3:
            break
        dx, dy, taken = dx - EAST[heading], dy - NORTH[heading], taken + 1
        ground = me.cell.ground
        stumbling = ground.roughness * (TOP - me.footing) if me.footing < TOP else 0.0
        me.spend(world.moving.cost * (1 + stumbling), MOVING)
        time += 1 / ground.speed
    if time >= steps + 1:
        me.rest(int(time - steps))
    return taken


def wander(me: Animal, target: Target, world: World) -> float:
    heading = world.below(8)
    taken = walk(me, 2 * EAST[heading], 2 * NORTH[heading], 1, world)
    return 0.0 if taken else -world.moving.feedback


def move_towards(me: Animal, target: Target, world: World) -> float:
    worth = appeal(target, me, world)
    taken = walk(me, target.dx, target.dy, min(me.pace, target.distance - 1), world)
    return world.moving.feedback * (1 if taken and worth > 0 else -1)


def move_away(me: Animal, target: Target, world: World) -> float:
    """Escaping a remembered harm matters as much as a meal. Any other flight is wasted effort."""
    worth, steps = appeal(target, me, world), min(me.pace + me.sprint, world.reach)
    taken = walk(me, -target.dx * (steps + 1), -target.dy * (steps + 1), steps, world)
    return 1.0 if taken and worth < 0 else -world.moving.feedback


_SETTINGS = [
    Setting("moving.cost", 4.0, "One step.", unit="energy", low=0, high=1e6, published="100"),
    Setting(
        "moving.feedback", 0.2, "How strong a move's feedback is, beside a meal's.", low=0, high=1
    ),
]
_GROUND = [
    Setting("speed", 1.0, "How quickly it is crossed.", unit="cells a step", low=0.01, high=1),
    Setting(
        "roughness", 0.0, "Extra cost of a step for each point of footing below 5.", low=0, high=100
    ),
]

WANDER = Behaviour(
    "wander",
    wander,
    help="Take a step at random.",
    settings=_SETTINGS,
    terrain_properties=_GROUND,
)
MOVE_TOWARDS = Behaviour(
    "move towards",
    move_towards,
    needs=["not adjacent"],
    help="Go up to the target.",
    settings=_SETTINGS,
    terrain_properties=_GROUND,
)
MOVE_AWAY = Behaviour(
    "move away",
    move_away,
    needs=["not ground"],
    help="Run from the target.",
    settings=_SETTINGS,
    terrain_properties=_GROUND,
)
