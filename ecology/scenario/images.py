"""PNG maps. A loaded scenario holds its images as data URIs, so it can be moved or sent whole."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, PngImagePlugin

from ecology import limits

_PREFIX = "data:image/png;base64,"


def data_uri(png: bytes) -> str:
    """Return a PNG file's bytes as text that can stand in a scenario."""
    return _PREFIX + base64.b64encode(png).decode()


def inline(reference: str, folder: Path | None) -> tuple[str, tuple[int, int]]:
    """Return an image's data URI and size. A path starts from `folder`; with none it is refused."""
    if not reference.startswith(_PREFIX):
        if folder is None:
            raise ValueError("an uploaded scenario cannot name other files. Upload the map itself.")
        try:
            with (folder / reference).open("rb") as file:
                reference = data_uri(file.read(limits.SCENARIO_BYTES))
        except OSError as error:
            raise ValueError(f"cannot read {folder / reference}: {error.strerror}.") from None
    return reference, _open(reference).size


def read_heights(uri: str, size: tuple[int, int]) -> np.ndarray:
    """Return an image's brightness from 0 to 1, stretched to `size` and indexed [x, y]."""
    image = _open(uri).convert("F").resize(size, Image.Resampling.BILINEAR)
    return _as_grid(np.asarray(image)) / 255


def read_map(uri: str, size: tuple[int, int], colours: Sequence[str]) -> np.ndarray:
    """Return for each cell the index of the closest colour, or -1 where the image is clear."""
    pixels = np.asarray(_open(uri).convert("RGBA").resize(size, Image.Resampling.NEAREST))
    packed = np.ascontiguousarray(pixels).view(np.uint32)[..., 0]
    codes, index = np.unique(packed, return_inverse=True)
    shades = codes.view(np.uint8).reshape(-1, 4).astype(np.int32)
    palette = np.array([ImageColor.getrgb(colour)[:3] for colour in colours])
    nearest, distance = _nearest(shades[:, :3], palette)
    # Smoothing blends two colours into one that may lie closest to a third terrain. So the
    # candidates are only the terrains that fill a square of pixels, or appear in their own colour.
    corner = packed[:-1, :-1]
    flat = (corner == packed[1:, :-1]) & (corner == packed[:-1, 1:]) & (corner == packed[1:, 1:])
    pure = distance == 0
    pure[index[:-1, :-1][flat]] = True
    used = np.unique(nearest[pure & (shades[:, 3] > 127)])
    if used.size > 1:
        nearest = used[_nearest(shades[:, :3], palette[used])[0]]
    return _as_grid(np.where(shades[:, 3] > 127, nearest, -1)[index])


def _nearest(shades: np.ndarray, palette: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    from scipy.spatial import KDTree  # slow to import, and most scenarios have no map

    distance, nearest = KDTree(palette).query(shades)
    return nearest, distance


def _as_grid(pixels: np.ndarray) -> np.ndarray:
    """Images start at the top left; the grid starts at the bottom left."""
    return pixels[::-1].T


def _open(uri: str) -> Image.Image:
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
