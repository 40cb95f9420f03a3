package dq.web;

/** A request that gets an HTTP error. The message is for whoever sent it. */
final class HttpException extends RuntimeException {
    final int status;

    HttpException(int status, String message) {
        super(message);
        this.status = status;
    }
}
