package io.github.mcpgraft.internal.servlet;

import javax.servlet.AsyncContext;
import javax.servlet.AsyncEvent;
import javax.servlet.AsyncListener;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;

/**
 * A response that outlives its request thread. Once it has ended the container reuses it for
 * another client, so writers hold this object's lock and ask {@link #hasEnded} first.
 */
final class AsyncStream implements AsyncListener {
  private final AsyncContext context;
  private final Runnable onGone;
  private boolean ended;

  AsyncStream(ServletRequest request, ServletResponse response, Runnable onGone) {
    this.onGone = onGone;
    context = request.startAsync(request, response);
    // Heartbeats find a client that has gone; the container's 30 seconds would cut live ones.
    context.setTimeout(0);
    context.addListener(this);
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  private synchronized boolean end() {
    boolean first = !ended;
    ended = true;
    return first;
  }

  /** Writes nothing more, and leaves the ending to the container's call of {@link #onError}. */
  void awaitError() {
    end();
  }

  /** Ends the response, unless it has ended. */
  void complete() {
    if (end()) {
      completeContext();
    }
  }

  private void completeContext() {
    try {
      context.complete();
    } catch (IllegalStateException failedWrite) {
      // After an I/O error the container ends the response itself, and may have done so already.
    }
  }

  @Override
  public void onComplete(AsyncEvent event) {
    if (end()) {
      onGone.run();
    }
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    onError(event);
  }

  @Override
  public void onError(AsyncEvent event) {
    boolean wasOpen = end();
    // Unless a listener completes it, the container runs the host's error page and its handlers.
    completeContext();
    if (wasOpen) {
      onGone.run();
    }
  }

  @Override
  public void onStartAsync(AsyncEvent event) {}
}
