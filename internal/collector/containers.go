package collector

// These are the names of the containers. Both tiers have the main one, and an agent that reads the journal has the other too.
const (
	MainContainer    = "otel-collector"
	JournalContainer = "journal"
)
