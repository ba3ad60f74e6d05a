// Package result holds an audit's results as plain values, for reports and pages.
package result
