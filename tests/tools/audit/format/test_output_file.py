import gzip
import os

import pytest

from paigow_tools.audit.format.output_file import output_file


@pytest.mark.parametrize(("name", "unpack"), [("log.jsonl", bytes), ("log.GZ", gzip.decompress)])
def test_a_file_is_replaced_only_once_the_new_one_is_whole(tmp_path, name, unpack):
    path = tmp_path / name
    with output_file(path) as file:
        file.write(b"whole")
    with pytest.raises(ConnectionError), output_file(path) as file:
        file.write(b"half")
        raise ConnectionError
    assert unpack(path.read_bytes()) == b"whole"
    assert list(tmp_path.iterdir()) == [path]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with output_file(pipe) as file:
            file.write(b"through")
        assert reader.read() == b"through"
    assert pipe.is_fifo()
