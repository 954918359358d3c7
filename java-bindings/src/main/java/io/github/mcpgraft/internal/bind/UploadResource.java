package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.call.Upload;
import java.io.InputStream;
import org.springframework.core.io.AbstractResource;

/** A caller's file as a Spring {@code Resource}. Only a method that takes one loads this class. */
final class UploadResource extends AbstractResource {
  private final Upload file;

  private UploadResource(Upload file) {
    this.file = file;
  }

  static Object of(Upload file) {
    return new UploadResource(file);
  }

  @Override
  public InputStream getInputStream() {
    return file.stream();
  }

  @Override
  public boolean exists() {
    return true;
  }

  @Override
  public long contentLength() {
    return file.size;
  }

  @Override
  public String getFilename() {
    return file.name;
  }

  @Override
  public String getDescription() {
    return "uploaded file [" + file.name + "]";
  }
}
