package cli

import (
	"errors"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
)

// modelFlags declare an LLM judge on the command line.
type modelFlags struct {
	endpoint config.Endpoint
	price    string
	changed  func(flag string) bool
}

func (f *modelFlags) addModelFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.endpoint.Model, "model", "",
		"add the LLM `PROVIDER/NAME` to overrule.yaml as a judge, and run it; "+
			"the providers are "+strings.Join(config.Providers(), ", "))
	flags.StringVar(&f.endpoint.BaseURL, "base-url", "",
		"with --model, call the server at this `URL` in place of the provider's")
	flags.StringVar(&f.endpoint.APIKeyEnv, "api-key-env", "",
		"with --model, read the API key from this environment `VARIABLE`; "+
			"with --base-url, no other key is sent")
	flags.StringVar(&f.price, "price", "",
		"with --model, its price as `INPUT,OUTPUT` in US dollars per million tokens, such as 2,10")
	f.changed = flags.Changed
}

// modelJudge is nil without --model. The names are those of the judges that were asked for.
func (f *modelFlags) modelJudge(names []string) (m *config.ModelJudge, err error) {
	if !f.changed("model") {
		for _, flag := range []string{"base-url", "api-key-env", "price"} {
			if f.changed(flag) {
				return nil, bad.Errorf("--%s goes with --model PROVIDER/NAME", flag)
			}
		}
		return nil, nil
	}
	m = &config.ModelJudge{Endpoint: f.endpoint}
	switch {
	case len(names) > 1:
		return nil, bad.Errorf("--model adds one judge: give it one name, or none")
	case f.changed("base-url") && m.BaseURL == "":
		// An unset shell variable must not send the runs to the provider instead.
		return nil, bad.Errorf("--base-url is empty: give the server's address, or leave it out")
	case lacksPort(m.BaseURL):
		// Nor to whatever listens on the default port.
		return nil, bad.Errorf("--base-url has a colon and no port after it: give the server's port")
	case len(names) == 1:
		m.Name = names[0]
	}
	if f.changed("price") {
		if m.Price, err = parsePrice(f.price); err != nil {
			return nil, err
		}
	}
	return m, m.CheckFlags()
}

func lacksPort(address string) bool {
	u, err := url.Parse(address)
	return err == nil && strings.HasSuffix(u.Host, ":")
}

// inFlags makes an error about the settings that were given as flags speak of those flags.
func (f *modelFlags) inFlags(err error) error {
	if input, is := errors.AsType[*bad.Input](err); is && input.File == "" && f.changed("model") {
		return bad.Errorf("%s", config.InFlags(err.Error()))
	}
	return err
}

func parsePrice(text string) (*config.Price, error) {
	first, second, _ := strings.Cut(text, ",")
	input, inputErr := strconv.ParseFloat(strings.TrimSpace(first), 64)
	output, outputErr := strconv.ParseFloat(strings.TrimSpace(second), 64)
	price := &config.Price{Input: &input, Output: &output}
	if inputErr != nil || outputErr != nil || !price.Valid() {
		return nil, bad.Errorf("--price is %q: give the US dollars for a million tokens of input "+
			"and of output, such as 2,10", text)
	}
	return price, nil
}

// notDeclared is the error of a new judge that never answered.
func notDeclared(reasons []string) error {
	return errors.New(config.InFlags(strings.Join(reasons, "; ")))
}
