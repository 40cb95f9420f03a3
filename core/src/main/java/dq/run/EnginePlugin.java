package dq.run;

import dq.Plugin;
import java.util.OptionalLong;

/** A plugin that provides an engine to use instead of the embedded DuckDB. */
public interface EnginePlugin extends Plugin {
    /**
     * Starts the engine, or connects to an engine that is already running. It blocks.
     *
     * @param memory the most bytes that a worker may hold while it reads a split
     */
    Backend open(OptionalLong memory);
}
