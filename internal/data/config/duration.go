package config

import (
	"cmp"
	"fmt"
	"strconv"
	"time"
)

// Duration is written as 90s or 5m, or as a number of seconds.
type Duration time.Duration

// UnmarshalYAML reads either form.
func (d *Duration) UnmarshalYAML(decode func(any) error) error {
	var text string
	if err := decode(&text); err != nil {
		return err
	}
	parsed, err := time.ParseDuration(text)
	if _, numberErr := strconv.ParseFloat(text, 64); numberErr == nil {
		parsed, err = time.ParseDuration(text + "s")
	}
	if err != nil || parsed <= 0 {
		return fmt.Errorf("%q is not a length of time, such as 90s or 5m", text)
	}
	*d = Duration(parsed)
	return nil
}

// Or is the duration, or fallback if none was given.
func (d Duration) Or(fallback time.Duration) time.Duration {
	return cmp.Or(time.Duration(d), fallback)
}
