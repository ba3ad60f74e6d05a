package checker

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
	_ "modernc.org/sqlite"             // the driver "sqlite"
)

// sqlToken matches a :name, and everything in which a colon is not one.
var sqlToken = regexp.MustCompile(`(?s)'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|\$\$.*?\$\$|::|:[A-Za-z_]\w*`)

// numberParameters turns each :name into the database's numbered parameter.
func numberParameters(query, mark string) (numbered string, names []string) {
	numbered = sqlToken.ReplaceAllStringFunc(query, func(token string) string {
		if token[0] != ':' || token == "::" {
			return token
		}
		if !slices.Contains(names, token[1:]) {
			names = append(names, token[1:])
		}
		return mark + strconv.Itoa(slices.Index(names, token[1:])+1)
	})
	return numbered, names
}

// query connects afresh each time, since a reset may replace the database.
func (c *Checker) query(ctx context.Context, subject Subject) ([]any, error) {
	driver, source, err := c.database()
	if err != nil {
		return nil, err
	}
	query, names := numberParameters(c.SQL, map[string]string{"sqlite": "?", "pgx": "$"}[driver])
	args := make([]any, len(names))
	for i, name := range names {
		args[i] = subject.Values[name]
		if driver == "pgx" {
			args[i] = Text(args[i]) // PostgreSQL reads text as whichever type the query needs
		}
	}
	db, err := sql.Open(driver, source)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // it only read
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	return onlyColumn(rows)
}

// onlyColumn returns the values of a query of one column, without the NULLs.
func onlyColumn(rows *sql.Rows) (found []any, err error) {
	if columns, err := rows.Columns(); err != nil {
		return nil, err
	} else if len(columns) != 1 {
		return nil, fmt.Errorf("the query gives %d columns: select one", len(columns))
	}
	for rows.Next() {
		var value any
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		if value != nil {
			found = append(found, value)
		}
	}
	return found, rows.Err()
}

func (c *Checker) database() (driver, source string, err error) {
	source = c.Database
	if c.DatabaseEnv != "" {
		source = os.Getenv(c.DatabaseEnv)
		if source == "" {
			return "", "", fmt.Errorf("the variable %s is not set", c.DatabaseEnv)
		}
	}
	scheme, _, isURL := strings.Cut(source, "://")
	if scheme == "postgres" || scheme == "postgresql" {
		return "pgx", source, nil
	}
	if isURL {
		return "", "", errors.New(
			"the database is neither the path of a SQLite file nor a postgres:// URL")
	}
	path, err := filepath.Abs(c.path(source))
	if err == nil {
		_, err = os.Stat(path)
	}
	file := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "mode=ro&_pragma=busy_timeout(10000)",
	}
	return "sqlite", file.String(), err
}
