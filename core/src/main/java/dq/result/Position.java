package dq.result;

/** The location of a record in its source. Its {@code toString} is meant for people to read. */
public sealed interface Position {
    /**
     * A position in a file. Rows are numbered from 1, counting malformed records but not headers or blank lines.
     *
     * @param label the name that tells the file from the source's other files; empty if it is the only file
     */
    record InFile(String file, String label, long row) implements Position {
        @Override
        public String toString() {
            return (label.isEmpty() ? "" : label + " ") + "row " + row;
        }
    }

    /** A position in a table. Rows are numbered from 1, in the order in which the server sent them. */
    record InTable(String table, long row) implements Position {
        @Override
        public String toString() {
            return "row " + row;
        }
    }

    record InTopic(String topic, int partition, long offset) implements Position {
        @Override
        public String toString() {
            return topic + "-" + partition + "@" + offset;
        }
    }
}
