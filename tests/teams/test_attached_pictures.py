from io import BytesIO

import pytest
from PIL import Image

from footwork.teams.run_context import as_picture


def test_a_16_bit_scan_keeps_its_shades(tmp_path):
    Image.new("I;16", (8, 8), 0x4000).save(tmp_path / "scan.png")
    sent = Image.open(BytesIO(as_picture(tmp_path / "scan.png").data))
    assert sent.getpixel((4, 4)) == pytest.approx((64, 64, 64), abs=2)
