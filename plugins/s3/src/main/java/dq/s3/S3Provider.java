package dq.s3;

import dq.io.Address;
import dq.io.FileIO;
import dq.io.FileSystemProvider;
import dq.io.FolderStore;

/** Amazon S3, and the stores that speak its protocol. It is public only for the service loader. */
public final class S3Provider implements FileSystemProvider {
    @Override
    public String name() {
        return "s3";
    }

    @Override
    public FileIO fileIO(Address.Remote address) {
        return new S3FileIO(Bucket.of(address), Bucket.pathOf(address));
    }

    @Override
    public FolderStore store(Address.Remote address) {
        return new S3FolderStore(
                Bucket.of(address), Bucket.pathOf(address).substring(1).replaceFirst("(?<=[^/])$", "/"), address);
    }
}
