// Package provider holds one package for each vendor's SDK. Their tests are
// here, together, because a test binary that holds an SDK is slow to link.
package provider
