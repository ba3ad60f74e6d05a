package ask

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// secretWords mark a variable that holds a secret, as in OPENAI_API_KEY.
var secretWords = []string{"KEY", "APIKEY", "TOKEN", "SECRET", "PASSWORD"}

// minGuessedBytes spares settings such as SORT_KEY=verdict, which only sound like secrets.
const minGuessedBytes = 12

// EnvironmentRedactor removes from a text the values of the named variables, and of any whose name
// says that it holds a secret. A user's program inherits them all, and may print one.
func EnvironmentRedactor(named ...string) func(text string) string {
	isSecretWord := func(word string) bool { return slices.Contains(secretWords, word) }
	secrets := &credentials{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		value = strings.TrimSpace(value)
		guessed := len(value) >= minGuessedBytes && !filepath.IsAbs(value) &&
			slices.ContainsFunc(strings.Split(strings.ToUpper(name), "_"), isSecretWord)
		if guessed || slices.Contains(named, name) {
			secrets.remember(value)
		}
	}
	return secrets.redact
}
