package dq.io.local;

import dq.io.FolderStoreContract;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class LocalFolderStoreTest extends FolderStoreContract {
    @TempDir
    Path folder;

    @Override
    protected String address() {
        return folder.resolve("store").toString();
    }
}
