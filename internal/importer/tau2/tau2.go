// Package tau2 reads the results of tau2-bench: one file, or a results.json
// beside a folder of simulations.
package tau2

import (
	"cmp"
	"io"
	"path"

	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/scan"
)

// Format is tau2-bench's.
var Format = importer.Format{Name: "tau2", Find: find, RunsKey: "simulations"}

func find(t *importer.Tree) (sources []importer.Source) {
	for _, name := range t.Available() {
		if path.Base(name) != "results.json" || !t.Shape(name).Has("info") {
			continue
		}
		if simulations := t.Glob(path.Dir(name), "simulations/*.json"); len(simulations) > 0 {
			sources = append(sources, folderSource(t, name, simulations))
		}
	}
	for _, name := range t.Available() {
		isSimulation := t.Shape(name).Has("task_id", "termination_reason")
		if isSimulation && t.BaseAbove(name, 1) == "simulations" {
			head := path.Join(path.Dir(name), "..", "results.json")
			sources = append(sources, folderSource(t, head, []string{name}))
		}
	}
	return append(sources, t.FileSources(func(_ string, shape importer.Shape) bool {
		return shape.HasList("simulations") || shape.Has("timestamp", "info", "tasks")
	}, readFile)...)
}

// results is what a file says of all its simulations.
type results struct {
	info struct {
		Agent struct {
			Implementation scan.Text `json:"implementation"`
			LLM            scan.Text `json:"llm"`
		} `json:"agent_info"`
		Environment struct {
			Domain scan.Text `json:"domain_name"`
			Policy scan.Text `json:"policy"`
		} `json:"environment_info"`
	}
	// Some files have these three at the top, and no info.
	domain, agent, model scan.Text
	tasks                map[string]*task
}

type task struct {
	ID scan.Text `json:"id"`
	// Ticket is what an agent that works alone is given in place of a user.
	Ticket   scan.Text `json:"ticket"`
	Scenario struct {
		Instructions scan.Text `json:"instructions"`
	} `json:"user_scenario"`
}

// readMember reads a key of the file other than its simulations.
func (res *results) readMember(stream *scan.Stream, key string) error {
	switch key {
	case "info":
		return stream.Decode(&res.info)
	case "domain":
		return readName(stream, &res.domain)
	case "agent":
		return readName(stream, &res.agent)
	case "model":
		return readName(stream, &res.model)
	case "tasks":
		res.tasks = map[string]*task{}
		return stream.Elements(func(_ int, value []byte) error {
			t := new(task)
			err := scan.Unmarshal(value, t)
			res.tasks[string(t.ID)] = t
			return err
		})
	}
	return stream.Skip()
}

// readName reads a string and skips anything else. An object would be a configuration,
// which could hold an API key.
func readName(stream *scan.Stream, into *scan.Text) error {
	if stream.Kind() != '"' {
		return stream.Skip()
	}
	return stream.Decode(into)
}

// walk reads the keys of a file, and leaves the value of "simulations" to the function of
// that name.
func (res *results) walk(
	r *importer.Reader, name string, simulations func(*scan.Stream) error,
) error {
	return r.ReadText(name, func(shown string, text io.Reader) error {
		stream := scan.NewStream(shown, text)
		err := stream.Members(func(key string) error {
			if key == "simulations" {
				return simulations(stream)
			}
			return res.readMember(stream, key)
		})
		if err != nil {
			return err
		}
		return stream.End()
	})
}

// readFile makes one pass if the policy and tasks come before the simulations, and two otherwise.
func readFile(r *importer.Reader, name string) error {
	var res results
	emit := func(stream *scan.Stream) error {
		return stream.Elements(r.EmitEach(func(value []byte) (importer.Record, error) {
			var s simulation
			if err := scan.Unmarshal(value, &s); err != nil {
				return importer.Record{}, err
			}
			return s.record(r, &res, path.Dir(name))
		}))
	}
	emitted := false
	err := res.walk(r, name, func(stream *scan.Stream) error {
		emitted = res.tasks != nil && res.info.Environment.Policy != ""
		if emitted {
			return emit(stream)
		}
		return stream.Elements(func(int, []byte) error { return nil })
	})
	if emitted || err != nil {
		return err
	}
	return res.walk(r, name, emit)
}

// folderSource reads simulations that have a file each. Head is the results.json that
// describes them.
func folderSource(t *importer.Tree, head string, simulations []string) importer.Source {
	t.Take(head)
	t.Take(simulations...)
	return importer.Source{Name: head, Read: func(r *importer.Reader) error {
		var res results
		if err := res.walk(r, head, (*scan.Stream).Skip); err != nil && !importer.IsAbsent(err) {
			return err
		}
		for _, name := range simulations {
			var s simulation
			var record importer.Record
			err := r.DecodeFile(name, &s)
			if err == nil {
				record, err = s.record(r, &res, path.Dir(name))
			}
			if err == nil {
				err = r.Emit(record)
			} else {
				err = r.Reject(0, err)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}
}

func (res *results) domainName() string {
	return string(cmp.Or(res.info.Environment.Domain, res.domain))
}
