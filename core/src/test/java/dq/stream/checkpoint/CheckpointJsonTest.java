package dq.stream.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dq.result.Status;
import dq.stream.window.WindowCloser;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CheckpointJsonTest {
    @Test
    void aTextOfAnyLengthIsReadBack() {
        Checkpoint.Unsent unsent = new Checkpoint.Unsent(1, Status.FAIL, "x".repeat(21_000_000), "{}", List.of());
        Checkpoint saved = new Checkpoint(
                "j",
                60_000,
                60_000,
                WindowCloser.NEVER,
                new Checkpoint.Progress(0, WindowCloser.NEVER, Map.of()),
                5,
                Map.of(),
                Map.of(),
                Map.of(),
                unsent);
        // A failed isEqualTo would print the whole text.
        assertThat(CheckpointJson.read("file", CheckpointJson.write(saved), "").equals(saved))
                .isTrue();
    }
}
