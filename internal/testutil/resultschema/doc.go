// Package resultschema holds the tests that write schemas/results and docs/reference/json.md
// from the types of the results:
//
//	go test ./internal/testutil/resultschema -update
//
// results_test.go lists each command's types, and descriptions.yaml says what each key means.
// The tests of the commands and routes hold their output to those files, through schematest.
package resultschema
