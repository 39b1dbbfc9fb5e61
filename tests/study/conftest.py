import io
from pathlib import Path

import pytest

from polscale_core.jobs.saving import save_study
from polscale_core.readers import Upload


@pytest.fixture(scope="session")
def studies():
    return Path(__file__).parents[1] / "fixtures" / "studies"


@pytest.fixture(scope="session")
def saved():
    def save(study, **options):
        stream = io.BytesIO()
        save_study(study, stream, **options)
        return Upload("study.polscale", stream.getvalue())

    return save
