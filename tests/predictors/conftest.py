import pytest

from predictors.__main__ import main


def pytest_ignore_collect(collection_path, config):
    """Leave wholly slow files unread if they are not wanted, since importing torch is slow too."""
    terms = config.option.markexpr.split(" and ")
    is_unwanted = "not slow" in terms and " or " not in config.option.markexpr
    if is_unwanted and collection_path.match("test_*.py"):
        return b"\npytestmark = pytest.mark.slow\n" in collection_path.read_bytes() or None
    return None


@pytest.fixture
def run(capsys):
    def run_command(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run_command


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    from tests.predictors import tiny_backbones

    return tiny_backbones.bert(tmp_path_factory.mktemp("bert"), mask_token="</s>")
