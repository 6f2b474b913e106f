"""Archives that are damaged, or made to exhaust the reader."""
import gzip
import io
import struct
import tarfile
import zipfile

import pytest

from work_folder import GREEN, RED, SQUARE, hue, picture, textured

MODEL = {"a.obj": SQUARE}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(text):
    entry = tarfile.TarInfo("a.obj")
    entry.size = len(text)
    return entry.tobuf() + text.encode() + bytes(-len(text) % 512 + 1024)


def refusal(work, content, *flags):
    return work.put({"upload": content}).refusal("upload", "--size", 16, *flags)


@pytest.mark.parametrize("content", [
    *(zipped(MODEL, method)
      for method in (zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)),
    gzip.compress(SQUARE.encode()),
    gzip.compress(tarred(SQUARE)) + bytes(99),
    b"".join(gzip.compress(tarred(SQUARE)[at:at + 100]) for at in range(0, 2048, 100))],
    ids=["stored", "bzip2", "lzma", "gz", "padded", "members"])
def test_every_packing_gives_the_same_picture(work, content):
    work.put({**MODEL, "upload": content})
    assert work.png("upload", "--size", 16) == work.png("a.obj", "--size", 16)


@pytest.mark.parametrize("inside", [SQUARE.encode(), tarred(SQUARE), tarred(SQUARE) + bytes(99999)],
                         ids=["gz", "tar", "long"])
def test_gzips_checksum_is_verified(work, inside):
    packed = gzip.compress(inside, 0)
    assert "checksum is wrong" in refusal(work, packed.replace(b"v 1 1 0", b"v 9 1 0"))
    assert "cut off" in refusal(work, packed[:-3])


def test_gzip_inside_gzip_is_not_unwrapped(work):
    assert "gzip inside gzip" in refusal(work, gzip.compress(gzip.compress(tarred(SQUARE))))


@pytest.mark.parametrize("inside", [SQUARE.encode(), tarred(SQUARE)], ids=["gz", "tar"])
def test_all_that_is_inflated_counts(work, inside):
    packed = gzip.compress(inside + bytes(2 << 20))
    assert "--max-unpacked" in refusal(work, packed, "--max-unpacked", "1M")


def test_a_zip_needs_its_directory(work):
    whole = zipped(MODEL)
    assert "directory at its end" in refusal(work, whole[:whole.index(b"PK\1\2")])


def test_a_zips_directory_counts_against_the_memory(work):
    crowded = zipped({**MODEL, **{f".{i}": "" for i in range(30000)}}, zipfile.ZIP_STORED)
    assert "--max-memory" in refusal(work, crowded, "--max-memory", "8M")
    work.run("inspect", "upload", "--max-memory", "20M")


def test_lzmas_window_counts_against_the_memory(work):
    files = {**MODEL, "zeros": bytes(15 << 20)}
    work.put({"a.zip": zipped(files)}).run("inspect", "a.zip", "--max-memory", "28M")
    assert "--max-memory" in refusal(work, zipped(files, zipfile.ZIP_LZMA), "--max-memory", "28M")


def test_a_long_sparse_map_is_refused(work):
    pair = b"%011o\0%011o\0" % (1, 1)
    header = bytearray(tarfile.TarInfo("a.obj").tobuf(tarfile.GNU_FORMAT))
    header[156:157], header[386:483], header[148:156] = b"S", pair * 4 + b"\1", b" " * 8
    header[148:156] = b"%06o\0 " % sum(header)
    packed = gzip.compress(header + (pair * 21 + b"\1" + bytes(7)) * 4096, 1)
    assert "bytes of header" in refusal(work, packed)
    assert "--max-memory" in refusal(work, packed, "--max-memory", "8M")


def test_deflate64_is_not_called_damage(work):
    packed = bytearray(zipped(MODEL))
    for method_at in 8, packed.index(b"PK\1\2") + 10:
        struct.pack_into("<H", packed, method_at, 9)
    message = refusal(work, bytes(packed))
    assert "Deflate64" in message and "damaged" not in message


def test_names_in_an_old_code_page_are_found_or_blamed(work):
    def packed(name, text_encoding, zip_encoding):
        stand_in = "X" * len(name.encode(zip_encoding))
        files = {path: text.encode(text_encoding) for path, text in textured("a", name).items()}
        return zipped({**files, stand_in: picture(RED)}).replace(stand_in.encode(),
                                                                 name.encode(zip_encoding))
    assert hue(work.put({"a.zip": packed("grün.png", "cp1252", "cp437")}).see("a.zip")) == RED
    assert hue(work.put({"a.zip": packed("木纹.png", "gbk", "gbk")}).see("a.zip")) == RED
    assert "pack it again with UTF-8 names" in refusal(work, packed("木纹.png", "utf-8", "gbk"))


@pytest.mark.parametrize("name, path, found", [
    ("textures/oak/t.png", "textures/elm/t.png", False),
    ("oak/maps/t.png", "elm/textures/t.png", False),
    ("oak/2k/t.png", "elm/2k/t.png", False),
    ("C:\\art\\textures\\oak\\t.png", "textures/elm/t.png", False),
    ("textures/oak/t.png", "t.png", True),
    ("textures/oak/t.png", "maps/t.png", True),
    ("oak/maps/t.png", "Oak/textures/t.png", True),
    ("../textures/t.png", "chair_files/t.png", True),
    ("C:\\art\\t.png", "chair_files/t.png", True)])
def test_a_name_does_not_find_another_models_texture(work, name, path, found):
    files = {f"pack/{key}": value
             for key, value in {**textured("a", name), path: picture(GREEN)}.items()}
    work.put({**files, "a.zip": zipped(files)})
    for source in "a.zip", "pack/a.obj":
        assert (hue(work.see(source, "--missing", "skip")) == GREEN) == found


def test_a_gzipped_texture_goes_by_its_inner_name(work):
    files = {**textured("a", "skin.png"), "skin.png.gz": gzip.compress(picture(RED))}
    work.put({**files, "a.zip": zipped(files)})
    assert hue(work.see("a.obj")) == hue(work.see("a.zip")) == RED
