package cmd_test

import (
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var testFunction = regexp.MustCompile(`(?m)^func (Test\w+)\(t \*testing\.T\)`)

// To add a row, write its test in e2e/tenant, and name that test in the last column of the table.
func TestEveryRowOfTheTenantTableHasATestOnARealAPIServer(t *testing.T) {
	const title = "\n## What a tenant can and cannot do\n"
	_, section, found := strings.Cut(readFile(t, "docs/security.md"), title)
	NewWithT(t).Expect(found).To(BeTrue(), "docs/security.md has no heading %q", title)
	section, _, _ = strings.Cut(section, "\n#")
	rows := firstGroups(regexp.MustCompile(`(?m)^\|(.*)\|\s*$`), section)
	NewWithT(t).Expect(len(rows)).To(BeNumerically(">", 2), "the table has only its heading")

	files := map[string]string{}
	for name, text := range filesBelow(t, "e2e", ".go") {
		for _, test := range firstGroups(testFunction, text) {
			files[test] = name
		}
	}
	cited := map[string]bool{}
	for _, row := range rows[2:] {
		tests := firstGroups(codeSpan, row[strings.LastIndex(row, "|")+1:])
		if len(tests) == 0 {
			t.Errorf("this row of docs/security.md names no test in its last column: %s", row)
		}
		for _, test := range tests {
			if cited[test] = true; files[test] == "" {
				t.Errorf("docs/security.md names %s, which is not a test below e2e", test)
			}
		}
	}
	for test, file := range files {
		if strings.HasPrefix(file, "e2e/tenant/") && !cited[test] {
			t.Errorf("%s in %s has no row in the table in docs/security.md", test, file)
		}
	}
}
