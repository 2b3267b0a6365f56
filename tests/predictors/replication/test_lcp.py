import numpy as np
import pytest
from sklearn import metrics

from predictors.complexity import deepblue
from predictors.ml import Kind
from predictors.replication.lcp.members import TEST
from predictors.replication.lcp.run import measure, stacked
from tests.predictors.cwi_files import write_task
from tests.predictors.made_up import write_complex

pytestmark = pytest.mark.slow

FEATURES = 'folds = 2\n[systems.trees]\nkind = "features"\ntrees = 60\n'


def test_systems_are_stacked_for_words_and_for_phrases(replicate, tmp_path, tiny_bert):
    config = f"""{FEATURES}
    [systems.plain]
    kind = "baseline"
    [systems.kernel]
    kind = "kernel"
    encoder = "{tiny_bert}"
    train_on = "phrases"
    """
    results, page = replicate("lcp", write_complex(tmp_path / "data"), config)
    assert list(results["words"]["weights"]) == ["trees"]
    assert list(results["phrases"]["weights"]) == ["trees", "kernel"]
    assert min(each["pearson"] for each in results["phrases"]["test"].values()) > 0.7
    assert results["words"]["test"]["stack"]["pearson"] > 0.95
    assert all(figure in page for figure in ("0.7886", "0.8612"))


def test_test_scores_change_no_prediction_and_a_rerun_trains_nothing(replicate, tmp_path):
    data = write_complex(tmp_path / "data", scored_test=False)
    assert "test" not in replicate("lcp", data, FEATURES)[0]["words"]
    work = {path: path.stat().st_mtime_ns for path in (tmp_path / "out/work").iterdir()}
    write_complex(data)
    assert replicate("lcp", data, FEATURES)[0] == replicate("lcp", data, FEATURES, out="new")[0]
    assert {path: path.stat().st_mtime_ns for path in (tmp_path / "out/work").iterdir()} == work


def test_extra_data_and_pseudo_labels_reach_training(replicate, tmp_path, tiny_bert, monkeypatch):
    sizes, train = [], deepblue.KIND.train

    def counting(examples, *more):
        sizes.append(len(examples))
        return train(examples, *more)

    monkeypatch.setattr(deepblue, "KIND", Kind.of(deepblue.KIND.settings, counting, None))
    write_task(tmp_path / "cwi2018", sentences=30)
    config = f"""folds = 2
    [systems.all]
    kind = "deepblue"
    encoder = "{tiny_bert}"
    train_on = "words"
    last_layers = 2
    epochs = 1
    batch = 256
    augmentations = 1
    pseudo_labels = true
    cwi = true
    """
    replicate("lcp", write_complex(tmp_path / "data", rows=240), config)
    first, first_again, second, _ = sizes
    assert (first + second, first_again - first) == (240 + 2 * 900, 80)


def test_a_stacked_row_is_not_fitted_to_its_own_fold():
    random = np.random.default_rng(0)
    predictions, folds = random.random((90, 2)), np.array([0, 1, TEST] * 30)
    scores = np.where(folds == TEST, np.nan, predictions @ [0.25, 0.5] + 0.1)
    before, weights = stacked(predictions, scores, folds)
    assert weights == pytest.approx([0.25, 0.5, 0.1])
    after, _ = stacked(predictions, np.where(folds == 0, 0.0, scores), folds)
    assert after[folds == 0] == pytest.approx(before[folds == 0])
    assert after[folds == TEST] != pytest.approx(before[folds == TEST])


def test_the_five_metrics_agree_with_the_libraries():
    from scipy import stats

    scores, predictions = np.random.default_rng(0).random((2, 50)).round(1)
    assert list(measure(scores, predictions).values()) == pytest.approx(
        [
            stats.pearsonr(scores, predictions)[0],
            stats.spearmanr(scores, predictions)[0],
            metrics.mean_absolute_error(scores, predictions),
            metrics.mean_squared_error(scores, predictions),
            metrics.r2_score(scores, predictions),
        ]
    )
