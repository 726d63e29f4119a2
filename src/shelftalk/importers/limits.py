"""What an import refuses, well above real use. docs/catalogs.md lists the same figures."""

from shelftalk.errors import FileError

FILE_BYTES = 2 * 2**30
UNPACKED_BYTES = 4 * 2**30
WORKBOOK_BYTES = 2**30  # unpacked
PACKING_RATIO, ALWAYS_UNPACKED = 200, 64 * 2**20  # past this size, no real catalog is packed so tightly
COLUMNS = 20_000
CELL_CHARACTERS = 1_000_000
LINE_CHARACTERS = 16_000_000
NESTING = 32
VARIANTS = 10_000  # of one product


def past_limit(where: str, what: str, limit: int, unit: str) -> FileError:
    return FileError(f"{where}: {what} is past the limit of {limit:,} {unit}. Split the file, or remove that part.")


def check_unpacked(name: str, packed: int, unpacked: int, limit: int = UNPACKED_BYTES) -> None:
    allowed = min(limit, max(ALWAYS_UNPACKED, PACKING_RATIO * packed))
    if unpacked > allowed:
        raise past_limit(name, "its unpacked size", allowed, "bytes")
