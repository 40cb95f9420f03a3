package dq;

/**
 * Something that a plugin provides, such as a connector or an engine. A plugin lists each of its implementations in
 * {@code META-INF/services/dq.Plugin}, and {@link Plugins} finds them by type and name.
 */
public interface Plugin {
    /** The plugin's name, such as {@code iceberg}. For a connector or a sink, it is also the scheme of its addresses. */
    String name();
}
