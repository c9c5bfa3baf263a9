<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- The simulated cluster: 1,024 nodes of one core, on a switch that is never the bottleneck.

     A message crosses two links, its sender's and its receiver's, so it takes 2 lat + size / bw.
     Messages that share a link in one direction share its bandwidth.
     At a speed of 1Gf a node computes as fast as a core of the real machine; at 2Gf, twice as fast. -->
<platform version="4.1">
  <cluster id="cluster" prefix="node" suffix="" radical="0-1023"
           speed="1Gf" core="1" lat="1us" bw="12.5GBps" sharing_policy="SPLITDUPLEX"/>
</platform>
