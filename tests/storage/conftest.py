import pytest


@pytest.fixture
def load(cli, tmp_path):
    """Import a file with this content. Gives the stored posts; the run itself is `load.run`."""

    def load(name, content, *options, code=0):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        load.run = cli("import", path, *options, code=code)
        return cli("export").lines

    return load
