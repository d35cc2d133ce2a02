// Package render holds the output formats that more than one job writes: JSON
// here, and the others in the packages below. They know nothing of cases, records
// or bodies, and keep any text that they are given from being read as markup.
package render
