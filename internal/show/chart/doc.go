// Package chart works out where the marks of a chart go: estimates on an axis
// (Intervals), points and lines on two (Plot), and stacked counts (Bar).
// It draws nothing. The HTML format of package document turns the result into SVG.
package chart
