package dq.cli.report;

/** The values of {@code --format} for results. */
public enum OutputFormat {
    TEXT,
    JSON,
    JUNIT,
    MARKDOWN;

    /** Returns whether all the results make one document, which is printed at the end. */
    public boolean isDocument() {
        return this == JUNIT || this == MARKDOWN;
    }
}
