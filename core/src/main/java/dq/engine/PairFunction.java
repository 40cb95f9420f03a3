package dq.engine;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A Java function of two texts that SQL can call on either engine. It is immutable, and equal to any function that gives
 * the same results, so that an engine registers it only once.
 */
public interface PairFunction extends Serializable {
    @Nullable
    String apply(@Nullable String one, @Nullable String other);
}
