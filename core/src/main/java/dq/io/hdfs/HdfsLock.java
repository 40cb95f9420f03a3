package dq.io.hdfs;

import dq.RunException;
import dq.Tasks;
import dq.io.FolderStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.apache.hadoop.hdfs.protocol.AlreadyBeingCreatedException;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.ipc.RemoteException;

/**
 * A lock that consists of the HDFS lease on an empty file, which is kept open for writing. Because the file has no
 * block, the lock depends on no data node and is recovered in one step.
 *
 * <p>The lease alone decides who holds the lock. The holder keeps updating the file's modification time, so that a
 * second process is refused within seconds. After a crash, the next process waits a minute for the lease to expire.
 */
final class HdfsLock implements FolderStore.Lock {

    private static final Duration HEARTBEAT = Duration.ofSeconds(2);
    private static final Duration POLL = Duration.ofMillis(250);

    /** The name node's soft limit on leases, which is fixed at a minute, plus a safety margin. */
    private static final Duration LEASE_LAPSE = Duration.ofSeconds(70);

    private final FolderStore store;
    private final HdfsDataOutputStream lease;
    private final CountDownLatch closed = new CountDownLatch(1);

    private HdfsLock(FolderStore store, HdfsDataOutputStream lease) {
        this.store = store;
        this.lease = lease;
    }

    static Optional<FolderStore.Lock> take(FolderStore store, DistributedFileSystem files, Path file)
            throws IOException {
        long deadline = System.nanoTime() + LEASE_LAPSE.toNanos();
        Long firstBeat = null;
        do {
            Optional<FSDataOutputStream> lease = tryLease(files, file);
            if (lease.isPresent()) {
                HdfsLock lock = new HdfsLock(store, (HdfsDataOutputStream) lease.get());
                lock.startHeartbeat(files, file);
                return Optional.of(lock);
            }
            long beat = files.getFileStatus(file).getModificationTime();
            if (firstBeat != null && beat != firstBeat) {
                return Optional.empty();
            }
            firstBeat = beat;
            pause();
        } while (System.nanoTime() - deadline < 0);
        return Optional.empty();
    }

    /** Tries to get the lease. Appending takes over a lease that has not been renewed within the soft limit. */
    private static Optional<FSDataOutputStream> tryLease(DistributedFileSystem files, Path file) throws IOException {
        try {
            return Optional.of(
                    files.exists(file)
                            ? files.append(file)
                            : files.createFile(file)
                                    .overwrite(false)
                                    .recursive()
                                    .replicate()
                                    .build());
        } catch (FileAlreadyExistsException raced) {
            return Optional.empty();
        } catch (RemoteException e) {
            if (AlreadyBeingCreatedException.class.getName().equals(e.getClassName())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static void pause() {
        try {
            Thread.sleep(POLL.toMillis());
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        }
    }

    private void startHeartbeat(DistributedFileSystem files, Path file) {
        Future<?> unused = Tasks.start("hdfs-lock", () -> {
            while (!closed.await(HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS)) {
                try {
                    files.setTimes(file, System.currentTimeMillis(), -1);
                } catch (IOException missed) {
                    // A missed heartbeat only delays the refusal of another process. confirm() reports real failures.
                }
            }
            return null;
        });
    }

    @Override
    public void confirm() {
        try {
            checkLease();
        } catch (IOException e) {
            if (e instanceof FileNotFoundException
                    || (e instanceof RemoteException remote && isLoss(remote.getClassName()))) {
                throw new RunException(
                        "This job lost its lock on " + store + ": another process took it over, or it was removed", e);
            }
            throw HdfsFailures.of("confirm the lock on " + store, e);
        }
    }

    private static boolean isLoss(String exception) {
        return exception.endsWith(".LeaseExpiredException") || exception.endsWith(".FileNotFoundException");
    }

    /** Fails if the lease is lost. This flag sends every sync to the name node, which accepts only the lease holder. */
    private void checkLease() throws IOException {
        lease.hsync(EnumSet.of(HdfsDataOutputStream.SyncFlag.UPDATE_LENGTH));
    }

    @Override
    public void close() {
        closed.countDown();
        IOUtils.closeStream(lease);
    }
}
