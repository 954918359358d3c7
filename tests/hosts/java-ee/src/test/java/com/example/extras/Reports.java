package com.example.extras;

/** Known only by its interface. */
public interface Reports {
  String report(int year);
}
