// Package render holds, below it, the output formats that more than one job
// writes. They know nothing of cases, records or bodies, and keep any text that
// they are given from being read as markup.
package render
