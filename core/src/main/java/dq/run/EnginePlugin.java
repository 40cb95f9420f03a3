package dq.run;

import dq.Plugin;
import java.util.OptionalLong;

/** An engine other than the embedded one. */
public interface EnginePlugin extends Plugin {
    /**
     * Starts the engine, or joins one that runs. It blocks.
     *
     * @param memory the most bytes for a worker to hold while it reads a split
     */
    Backend open(OptionalLong memory);
}
