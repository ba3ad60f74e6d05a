package report

// Initialised is the result of making a folder a study.
func Initialised(configPath string, written bool, seed uint64) *Document {
	doc := &Document{
		Value: map[string]any{"config": configPath, "config_written": written, "seed": seed},
		Sheet: &Sheet{Header: []string{"config", "config_written", "seed"}, Rows: [][]any{{configPath, written, seed}}},
	}
	if written {
		doc.Sayf("The study is ready. Declare your judges in %s.", configPath)
	} else {
		doc.Sayf("The study is ready, and %s is as it was.", configPath)
	}
	doc.Sayf(`Next, add runs with "overrule import PATH".`)
	return doc
}
