"""PNG maps. A loaded scenario holds its images as data URIs, so it can be moved or sent whole."""

import base64
import io
import itertools
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, PngImagePlugin

from ecology import limits
from ecology.errors import cannot_read

_PREFIX = "data:image/png;base64,"
_FAR = 100  # a distance between colours, each of whose channels runs to 255
_BLENDS = 64


def data_uri(png: bytes) -> str:
    """Return a PNG file's bytes as text that can stand in a scenario."""
    return _PREFIX + base64.b64encode(png).decode()


def inline(reference: str, folder: Path | None) -> tuple[str, tuple[int, int]]:
    """Return an image's data URI and size. A path starts from `folder`; with none it is refused."""
    if not reference.startswith(_PREFIX):
        if folder is None:
            raise ValueError("an uploaded scenario cannot name other files. Upload the map itself.")
        path = folder / reference.replace("\\", "/")  # as it may be written on Windows
        try:
            with path.open("rb") as file:
                reference = data_uri(file.read(limits.IMAGE_BYTES + 1))
        except OSError as error:
            raise ValueError(cannot_read(path, error)) from None
    return reference, _open(reference).size


def read_heights(uri: str, size: tuple[int, int]) -> np.ndarray:
    """Return an image's brightness from 0 to 1, stretched to `size` and indexed [x, y]."""
    image = _open(uri).convert("F").resize(size, Image.Resampling.BILINEAR)
    return _as_grid(np.asarray(image)) / 255


def read_map(uri: str, size: tuple[int, int], colours: Mapping[str, str]) -> np.ndarray:
    """Return for each cell the index of its colour in `colours`, or -1 where the image is clear."""
    from scipy.spatial import KDTree  # slow to import, and most scenarios have no map

    packed = np.ascontiguousarray(_open(uri).convert("RGBA")).view(np.uint32)[..., 0]
    codes, index, counts = np.unique(packed, return_inverse=True, return_counts=True)
    shades = codes.view(np.uint8).reshape(-1, 4).astype(np.int32)
    shades, is_opaque = shades[:, :3], shades[:, 3] > 127
    palette = np.array([ImageColor.getrgb(colour)[:3] for colour in colours.values()])
    distance, nearest = KDTree(palette).query(shades)

    corner = packed[:-1, :-1]
    flat = (corner == packed[1:, :-1]) & (corner == packed[:-1, 1:]) & (corner == packed[1:, 1:])
    is_solid = distance == 0
    is_solid[index[:-1, :-1][flat]] = True
    by_use = np.argsort(counts, kind="stable")
    solids = {nearest[shade]: shade for shade in by_use[(is_solid & is_opaque)[by_use]]}
    for terrain, shade in solids.items():
        palette[terrain] = shades[shade]
    for shade in np.flatnonzero(is_opaque & (distance > _FAR) & (counts > packed.size // 50)):
        colour = bytes(shades[shade].tolist()).hex()
        warnings.warn(
            f"world.map: #{colour} is far from every terrain's colour. "
            f'It is read as "{list(colours)[nearest[shade]]}"; say what it is in [world.legend].',
            stacklevel=1,
        )
    # Smoothing blends two colours into one that may lie closest to a third terrain. So a shade that
    # fills no square of pixels is matched to the blends too, and takes the stronger colour of one.
    points, terrains = [palette], [np.arange(len(palette))]
    for one, other in itertools.product(solids, range(len(palette))):
        points.append(np.linspace(palette[one], palette[other], _BLENDS))
        terrains.append(np.repeat([one, other], _BLENDS // 2))
    blended = np.concatenate(terrains)[KDTree(np.concatenate(points)).query(shades)[1]]
    found = np.where(is_opaque, np.where(is_solid, nearest, blended), -1).astype(np.int32)
    return _as_grid(
        np.asarray(Image.fromarray(found[index]).resize(size, Image.Resampling.NEAREST))
    )


def _as_grid(pixels: np.ndarray) -> np.ndarray:
    """Images start at the top left; the grid starts at the bottom left."""
    return pixels[::-1].T


def _open(uri: str) -> Image.Image:
    if len(uri) > len(_PREFIX) + limits.IMAGE_BYTES * 4 // 3:
        raise ValueError(f"the limit for an image is {limits.IMAGE_BYTES // 2**20} MB.")
    try:
        content = io.BytesIO(base64.b64decode(uri.removeprefix(_PREFIX)))
        image: Image.Image = PngImagePlugin.PngImageFile(content)
        width, height = image.size
        if max(width, height) <= limits.SIDE and width * height <= limits.CELLS:
            image.load()
            if image.mode.startswith("I"):  # Pillow would clip 16 bits to 8, not scale them
                image = Image.fromarray(np.asarray(image).astype(np.float32) / 257)
            return image
    except (OSError, SyntaxError, ValueError):
        raise ValueError("this is not a PNG image, or it is damaged.") from None
    raise ValueError(
        f"the image is {width} x {height}. The limits are {limits.SIDE:,} a side and "
        f"{limits.CELLS:,} pixels."
    )
