package dq.web;

/** An HTTP error response. The message is shown to the client. */
final class HttpException extends RuntimeException {
    final int status;

    HttpException(int status, String message) {
        super(message);
        this.status = status;
    }
}
