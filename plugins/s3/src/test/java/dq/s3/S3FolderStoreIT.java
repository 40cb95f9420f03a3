package dq.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.io.FolderStore;
import dq.io.FolderStoreContract;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class S3FolderStoreIT extends FolderStoreContract {
    private final Bucket bucket = SeaweedFs.newBucket();

    S3FolderStoreIT() throws Exception {}

    @Override
    protected String address() {
        return bucket.address() + "/state";
    }

    @Test
    void aStoreThatIgnoresConditionsIsRefusedByName() throws Exception {
        try (Proxy proxy = new Proxy(SeaweedFs.port(), head -> head.startsWith("PUT") ? 200 : 0);
                FolderStore careless = open(address())) {
            assertThatThrownBy(careless::tryLock)
                    .hasMessageContaining(
                            "Cannot keep a checkpoint in " + address() + ": the store ignores the conditions");
            assertThat(proxy.fetched).hasPositiveValue();
        }
    }
}
