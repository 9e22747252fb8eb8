package rawconfig

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"strings"
)

// checkTLS covers what clients and servers share. It follows the rule of the one or the other.
func (c *checker) checkTLS(n *node) {
	for _, part := range []string{"ca", "cert", "key"} {
		c.exclusive(n, part+"_file", part+"_pem")
	}
	named := func(key string) bool { return n.Get(key).Given && !n.Get(key).Empty() }
	has := func(part string) bool { return named(part+"_file") || named(part+"_pem") }
	lacks := func(part string) bool { return n.Get(part+"_file").Empty() && n.Get(part+"_pem").Empty() }
	if has("cert") && lacks("key") {
		c.refuse(n.Get("key_file"), "a certificate needs its key")
	} else if has("key") && lacks("cert") {
		c.refuse(n.Get("cert_file"), "a key needs its certificate")
	}
	least, most := n.Get("min_version"), n.Get("max_version")
	c.word(least, "", "1.0", "1.1", "1.2", "1.3")
	c.word(most, "", "1.0", "1.1", "1.2", "1.3")
	if minimum := cmp.Or(least.Text(), "1.2"); !least.Unknown && most.Filled() && most.Text() < minimum {
		c.refuse(blame(most, least), "max_version is below min_version (%s): raise the first, or lower the second", minimum)
	}
}

func (c *checker) checkClientTLS(n *node) {
	// A client that speaks plain text reads none of its files, unless it has a CA.
	if insecure := n.Get("insecure"); c.running && (insecure.Empty() || n.Get("ca_file").Filled() || n.Get("ca_pem").Filled()) {
		c.checkLoadedTLS(n)
	}
}

func (c *checker) checkServerTLS(n *node) {
	if n.Get("cert_file").Empty() && n.Get("cert_pem").Empty() && n.Get("key_file").Empty() && n.Get("key_pem").Empty() {
		c.refuse(n, "a server needs cert_file and key_file: add them, or remove the block for plain text")
	}
	if c.running {
		c.checkFiles(n, "client_ca_file")
		c.checkLoadedTLS(n)
	}
}

// checkLoadedTLS covers what fails only when the settings are put to use.
func (c *checker) checkLoadedTLS(n *node) {
	c.checkFiles(n, "ca_file", "cert_file", "key_file")
	for _, key := range []string{"ca_pem", "cert_pem"} {
		if text := n.Get(key); text.Filled() && !x509.NewCertPool().AppendCertsFromPEM([]byte(text.Text())) {
			c.refuse(text, "holds no certificate: give the PEM text itself, not a path or base64")
		}
	}
	if key := n.Get("key_pem"); key.Filled() && !strings.Contains(key.Text(), "PRIVATE KEY-----") {
		c.refuse(key, "holds no private key: give the PEM text itself, not a path or base64")
	}
	var suites []string
	for _, suite := range tls.CipherSuites() {
		suites = append(suites, suite.Name)
	}
	for _, suite := range n.Get("cipher_suites").Items() {
		c.word(suite, suites...)
	}
	for _, curve := range n.Get("curve_preferences").Items() {
		c.word(curve, "P256", "P384", "P521", "X25519", "X25519MLKEM768")
	}
	if n.Get("tpm.enabled").True() && (n.Get("key_file").Filled() || n.Get("key_pem").Filled()) {
		c.require(n.Get("tpm.path"), "name the TPM's device")
	}
}
