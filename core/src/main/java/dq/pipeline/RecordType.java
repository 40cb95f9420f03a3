package dq.pipeline;

/** The kind of record that a pipeline writes. */
public enum RecordType {
    /** JSON objects. */
    FRUIT,
    /** The JSON objects that {@link dq.pipeline.transform.NginxLogParser} produces. */
    NGINX,
    /** Lines of text that are not parsed. */
    LINES
}
