import shutil

from predictors.ml import hub
from predictors.ml.settings import SMALL_ENCODER
from tests.predictors.stalled_hub import stalled_hub
from tests.runtime.probing import eventually
from tests.support.crowd import queries_on
from tests.support.site import Site

RECIPES = "SELECT DISTINCT recipe FROM aids_aids WHERE recipe <> ''"


def test_the_worker_goes_on_without_the_hub_and_catches_up(tmp_path):
    downloaded = hub.locate(SMALL_ENCODER)
    own = {"READASSIST_ENCODER": "on", "HF_HUB_CACHE": str(tmp_path / "cache")}
    with stalled_hub() as (env, asked), Site(env=env | own) as site:
        sql = queries_on(site)
        light = eventually(lambda: sql(RECIPES), 120)
        assert light, site.output
        assert eventually(lambda: "did not answer in time" in site.output, 60)
        assert "Encoder            It has not been downloaded" in site.run("doctor").stdout
        assert len([path for path in asked if "/api/models/" in path]) == 1

        place = downloaded.relative_to(downloaded.parents[2])
        shutil.copytree(downloaded, tmp_path / "draft" / place)
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
        (tmp_path / "draft").rename(tmp_path / "cache")
        assert eventually(lambda: set(sql(RECIPES)) - set(light), 120), site.output
