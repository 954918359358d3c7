package com.example.extras.remote;

import javax.ejb.Remote;

/** The only view of its bean. */
@Remote
public interface RemoteClock {
  String punch(String place);
}
