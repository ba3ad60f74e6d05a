package verdict

import "testing"

func TestANameHasAVersionOnlyWhereItsIdentityBearsItOut(t *testing.T) {
	for _, c := range []struct{ text, identity, present string }{
		{"strict@previous", "0a1b", "strict"},
		{"strict/no-claim@0a", "0a1b", "strict/no-claim"},
		{"sonnet@20240620@0a", "0a1b", "sonnet@20240620"},
		{"strict@previous", "", "strict@previous"},
		{"strict@previous", ImportedIdentity("strict@previous"), "strict@previous"},
		{"sonnet@20240620", "0a1b", "sonnet@20240620"},
		{"@cf/meta/llama-3", "cf/meta/llama-3", "@cf/meta/llama-3"},
		{"trailing@", "0a1b", "trailing@"},
	} {
		name := ParseName(c.text, c.identity)
		if name.String() != c.text || name.Present().String() != c.present {
			t.Errorf("%s with the identity %q prints as %s, and is a version of %s", c.text, c.identity, name, name.Present())
		}
	}
}

func TestASettingForANameAppliesToItsVariants(t *testing.T) {
	earlier := NameOf("strict").WithClaimHidden().Previous()
	for typed, want := range map[string]bool{
		"strict": true, "strict/no-claim": true, "strict/no-claim@previous": true,
		"strict@previous": false, "stri": false,
	} {
		if earlier.AnswersTo(typed) != want {
			t.Errorf("%s answers to %s: want %v", earlier, typed, want)
		}
	}
	if NameOf("sonnet@20240620").AnswersTo("sonnet") || NameOf("self-report@x").IsSelfReport() {
		t.Error("a model's id was cut at its @")
	}
}
