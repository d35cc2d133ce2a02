package archive

import (
	"errors"
	"regexp"
	"strings"
)

// This file reads what the tools of Windows print, which takes several lines.
//
//	SHA256 hash of r.json:                               certutil -hashfile
//	HASH
//	CertUtil: -hashfile command completed successfully.
//
//	Algorithm  Hash  Path                                Get-FileHash
//	---------  ----  ----
//	SHA256     HASH  C:\r.json
//
//	Algorithm : SHA256                                   Get-FileHash | Format-List
//	Hash      : HASH
//	Path      : C:\r.json

var (
	// certutil speaks the user's language. In each, the heading names the algorithm and ends in a colon.
	certutilHeading = regexp.MustCompile(`^.{0,12}?(SHA\d+|MD5)\b.*(?::|：)$`)
	certutilName    = regexp.MustCompile(`^\w+ hash of (?:file )?(.+):$`)

	tableHeading = regexp.MustCompile(`^(?:Algorithm +)?Hash(?: +Path)?$`)
	tableRule    = regexp.MustCompile(`^-+(?: +-+)*$`)
	tableRow     = regexp.MustCompile(`^(?:(SHA\d+|MD5) +)?([[:xdigit:]]+)(\.\.\.|…)?(?: +(.*))?$`)
	listField    = regexp.MustCompile(`^(Algorithm|Hash|Path) *: ?(.*)$`)

	errCutTable = errors.New("the table was cut to fit the screen; ask for the output of Get-FileHash | Format-List")
)

// windowsForm returns the function that reads the form that starts with line, or nil.
func (r *sumsReader) windowsForm(line string) func(string) (SumsEntry, error) {
	switch line = strings.TrimSpace(line); {
	case tableHeading.MatchString(line) && tableRule.MatchString(strings.TrimSpace(r.next)):
		return r.readTableHeading
	case r.inTable && tableRow.MatchString(line):
		return r.readTableRow
	case listField.MatchString(line):
		return r.readFields
	case certutilHeading.MatchString(line):
		return r.readCertutil
	}
	return nil
}

func (r *sumsReader) readCertutil(heading string) (e SumsEntry, err error) {
	e.Hash, err = tagged(certutilHeading.FindStringSubmatch(heading)[1], strings.TrimSpace(r.take()))
	if strings.HasPrefix(strings.ToLower(r.next), "certutil") {
		r.take()
	}
	if m := certutilName.FindStringSubmatch(heading); m != nil {
		e.Name = m[1]
	} else {
		e.Name, r.unnamed = "-", errors.New("certutil's names are read only in English; ask for the output of Get-FileHash | Format-List")
	}
	return e, err
}

func (r *sumsReader) readTableHeading(string) (SumsEntry, error) {
	r.take()
	r.inTable = true
	return SumsEntry{}, nil
}

func (r *sumsReader) readTableRow(row string) (e SumsEntry, err error) {
	m := tableRow.FindStringSubmatch(row)
	if m[3] != "" {
		return e, errCutTable
	}
	e.Name = m[4]
	if strings.HasSuffix(e.Name, "...") || strings.HasSuffix(e.Name, "…") {
		e.Name, r.unnamed = "-", errCutTable
	}
	return withHash(e, m[1], m[2])
}

// readFields reads one file's fields, each of which may go on in indented lines.
func (r *sumsReader) readFields(line string) (SumsEntry, error) {
	fields := map[string]string{}
	for {
		m := listField.FindStringSubmatch(line)
		value := m[2]
		for strings.HasPrefix(r.next, "    ") && strings.TrimSpace(r.next) != "" {
			value += strings.TrimLeft(r.take(), " ")
		}
		fields[m[1]] = strings.TrimSpace(value)
		m = listField.FindStringSubmatch(r.next)
		if m == nil {
			break
		}
		if _, repeated := fields[m[1]]; repeated {
			break
		}
		line = r.take()
	}
	return withHash(SumsEntry{Name: fields["Path"]}, fields["Algorithm"], fields["Hash"])
}
