package dq.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.RunException;
import dq.sink.Sinks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What every store promises. */
@Timeout(240)
public abstract class FolderStoreContract {
    public FolderStore store;

    /** Of this test's folder, which does not exist yet. */
    protected abstract String address();

    /** Lets a file system whose locks take time to lapse shorten that time. */
    protected void afterKill() {}

    public static FolderStore open(String address) {
        return FolderStore.open(Sinks.address(address, Path.of(".")));
    }

    @BeforeEach
    final void openStore() {
        store = open(address());
    }

    @AfterEach
    final void closeStore() {
        store.close();
    }

    public final void write(String name, String text) {
        store.write(name, out -> out.write(text.getBytes(UTF_8)));
    }

    public final String read(String name) throws IOException {
        try (InputStream in = store.read(name).orElseThrow()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Test
    void replacesAFileAndMakesItsFolders() throws IOException {
        write("a b/100%3A [x]*/file", "the longer first");
        write("a b/100%3A [x]*/file", "second");
        write("empty", "");
        assertThat(read("a b/100%3A [x]*/file")).isEqualTo("second");
        assertThat(read("empty")).isEmpty();
        assertThat(store.list("a b")).containsExactly("100%3A [x]*");
    }

    @Test
    void aWriteThatFailsLeavesTheOldContent() throws IOException {
        write("file", "old");
        assertThatThrownBy(() -> store.write("file", out -> {
                    out.write(new byte[100_000]);
                    throw new IOException("the source broke");
                }))
                .isInstanceOf(RunException.class)
                .hasMessage("Cannot write " + address() + "/file: the source broke");
        assertThat(read("file")).isEqualTo("old");
        assertThat(store.list("")).containsExactly("file");
        write("file", "new");
        assertThat(read("file")).isEqualTo("new");
    }

    @Test
    void whatIsMissingIsEmpty() {
        store.delete("absent");
        assertThat(store.read("absent")).isEmpty();
        assertThat(store.list("absent")).isEmpty();
        assertThat(store.list("")).isEmpty();
    }

    @Test
    void listsInOrderAndDeletesWholeFolders() {
        write("c", "");
        write("b/inner/file", "");
        write("a", "");
        write(".hidden", "");
        assertThat(store.list("")).containsExactly("a", "b", "c");
        store.delete("b");
        store.delete("c");
        assertThat(store.list("")).containsExactly("a");
    }

    @Test
    void theLockHasOneHolderAtATime() {
        try (FolderStore rival = open(address())) {
            try (FolderStore.Lock lock = store.tryLock().orElseThrow()) {
                assertThat(store.tryLock()).isEmpty();
                assertThat(rival.tryLock()).isEmpty();
                assertThat(store.list("")).isEmpty();
                lock.confirm();
            }
            try (FolderStore.Lock lock = rival.tryLock().orElseThrow()) {
                assertThat(store.tryLock()).isEmpty();
                lock.confirm();
            }
        }
    }

    @Test
    void theLockOfAKilledProcessIsFree() throws Exception {
        Process holder = LockHolder.start(address());
        try {
            assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("locked");
            assertThat(store.tryLock()).isEmpty();
        } finally {
            holder.destroyForcibly().waitFor();
        }
        afterKill();
        try (FolderStore.Lock lock = store.tryLock().orElseThrow()) {
            lock.confirm();
        }
    }

    @Test
    void aLockThatWasRemovedIsNotConfirmed() {
        try (FolderStore.Lock lock = store.tryLock().orElseThrow()) {
            store.delete("");
            assertThatThrownBy(lock::confirm).isInstanceOf(RunException.class).hasMessageContaining("was removed");
        }
    }
}
