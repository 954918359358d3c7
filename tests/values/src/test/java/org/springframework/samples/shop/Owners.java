package org.springframework.samples.shop;

/** An application's own interface under Spring's name, as the pet clinic's repositories are. */
public interface Owners {
  /** How many there are. */
  int count();
}
