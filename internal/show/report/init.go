package report

import "github.com/overrule/overrule/internal/show/document"

// Initialised is the result of making a folder a study.
func Initialised(configPath string, written bool, seed uint64) *document.Document {
	d := &document.Document{
		Value: map[string]any{"config": configPath, "config_written": written, "seed": seed},
		Sheet: document.NewSheet("config", "config_written", "seed"),
	}
	d.Sheet.AddRow(configPath, written, seed)
	if written {
		d.Sayf("The study is ready. Its settings are in %s, with examples of judges.", configPath)
	} else {
		d.Sayf("The study is ready, and %s is as it was.", configPath)
	}
	return d
}
