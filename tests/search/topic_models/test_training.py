def test_fixture(sample_model, sample):
    assert sample_model.labels()
    assert len(sample_model.index.open()) == sample.size
