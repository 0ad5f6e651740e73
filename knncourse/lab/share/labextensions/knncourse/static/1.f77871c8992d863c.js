"use strict";(self.rspackChunkknncourse=self.rspackChunkknncourse||[]).push([[1],{25(n,e,t){var o=t(26),r=t.n(o),a=t(27),i=(t.n(a))()(r());i.push([n.id,`/* The panel */

.knn-started #jp-left-stack,
#jp-left-stack:has(> #knn-panel:not(.lm-mod-hidden)) {
  --jp-sidebar-min-width: 205px;
}
#knn-panel {
  overflow-y: auto;
  background: var(--jp-layout-color1);
  color: var(--jp-ui-font-color1);
  font-size: var(--jp-ui-font-size1);
}
#knn-panel.knn-busy,
#knn-panel.knn-busy button {
  cursor: progress;
}
#knn-panel.knn-busy .knn-buttons {
  opacity: 0.5;
}
#knn-panel header,
#knn-panel .knn-remark {
  margin: 0;
  padding: 8px;
}
#knn-panel ul.knn-list {
  margin: 0;
  padding: 0;
  list-style: none;
}
.knn-row {
  display: flex;
  gap: 5px;
  align-items: baseline;
  box-sizing: border-box;
  width: 100%;
  padding: 4px 8px;
  border: none;
  background: none;
  color: inherit;
  font: inherit;
  text-align: left;
  cursor: pointer;
}
.knn-row:hover,
.knn-chosen {
  background: var(--jp-layout-color2);
}
.knn-lesson {
  border-top: 1px solid var(--jp-border-color2);
}
.knn-lesson > .knn-row[aria-expanded='true'] {
  font-weight: 600;
}
.knn-name {
  flex: 1;
  min-width: 0;
  overflow-wrap: anywhere;
}
.knn-sign {
  flex: 0 0 1.2em;
  text-align: center;
}
.knn-points {
  color: var(--jp-ui-font-color2);
  font-size: 90%;
  white-space: nowrap;
}
.knn-passed > .knn-sign,
.knn-answered > .knn-sign {
  color: var(--jp-success-color1);
}
.knn-not-yet > .knn-sign {
  color: var(--jp-error-color1);
}
.knn-buttons {
  display: flex;
  flex-wrap: wrap;
  gap: 4px;
  padding: 2px 8px 8px;
}
.knn-buttons button,
.knn-sliders button {
  padding: 3px 8px;
  border: 1px solid var(--jp-border-color1);
  border-radius: 3px;
  background: var(--jp-layout-color1);
  color: var(--jp-ui-font-color1);
  font: inherit;
  cursor: pointer;
}
.knn-buttons button.knn-main {
  border-color: var(--jp-brand-color1);
  background: var(--jp-brand-color1);
  color: var(--jp-ui-inverse-font-color1);
}
.knn-hint .knn-text {
  padding: 0 8px;
  font-size: var(--jp-ui-font-size1);
  line-height: 1.4;
}
.knn-text.jp-RenderedHTMLCommon pre {
  margin: 0.5em 0;
}
.knn-text.jp-RenderedHTMLCommon code {
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
.jp-Dialog .knn-text {
  max-width: 36em;
}

/* A module's 79 columns, and a lesson's 72, fit side by side on a laptop's screen. */

.knn-module .jp-FileEditor,
.knn-notebook .jp-CodeCell .jp-InputArea-editor {
  container-type: inline-size;
}
.knn-module .cm-editor {
  font-size: clamp(11px, (100cqw - 62px) / 48, var(--jp-code-font-size));
}
.knn-notebook .jp-CodeCell .cm-editor {
  font-size: clamp(11px, (100cqw - 12px) / 44, var(--jp-code-font-size));
}
.knn-notebook .jp-CodeCell .cm-content {
  flex-shrink: 1;
  overflow-wrap: anywhere;
  white-space: break-spaces;
}
.knn-notebook {
  --jp-cell-prompt-width: 44px;
  --jp-notebook-padding: 4px;
}
.knn-notebook .jp-OutputArea-child:has(img) > .jp-OutputPrompt,
.knn-notebook .jp-OutputArea:has(img) > .jp-OutputArea-promptOverlay {
  display: none;
}
.knn-notebook .jp-OutputArea .jp-RenderedHTMLCommon {
  padding-right: 0;
}
.cm-editor .cm-line.knn-marked {
  background: rgba(213, 94, 0, 0.2);
  box-shadow: inset 3px 0 rgb(213, 94, 0);
}

/* Verdicts. One with no stamp is from before there were any. */

.knn-notebook .knn-save {
  display: none;
}
.knn-notebook .knn-result:not(.knn-stamped *) {
  --knn-stale: block;
  --knn-fading: 0.5;
}
.knn-notebook .knn-stamped::before,
.knn-notebook .knn-result:not(.knn-stamped *)::before {
  content: 'Out of date: your code has changed since. Run this cell again.';
  display: var(--knn-stale, none);
  padding: 2px 0;
  font-weight: 600;
}
.knn-notebook .knn-stamped > *,
.knn-notebook .knn-result:not(.knn-stamped *) {
  opacity: var(--knn-fading, 1);
  filter: grayscale(calc(2 - 2 * var(--knn-fading, 1)));
}

/* Sliders */

.knn-controls > div {
  display: flex;
  gap: 4px;
  align-items: center;
  max-width: 30em;
  padding: 2px 0;
  color: var(--jp-content-font-color1);
}
.knn-controls output {
  flex: 0 0 9em;
  text-align: right;
}
.knn-controls input {
  flex: 1;
  min-width: 0;
}
.knn-sliders .knn-still,
.knn-sliders:not(.knn-is-asleep) .knn-asleep {
  display: none;
}
.knn-asleep {
  color: var(--jp-content-font-color1);
}
.knn-picture {
  position: relative;
}
.knn-drawing .knn-picture > * {
  opacity: 0.3;
  transition: opacity 0.2s 0.4s;
}
.knn-drawing .knn-picture::after {
  content: 'Drawing. If this never ends, restart the kernel.';
  position: absolute;
  inset: 1em 0 auto;
  font-weight: 600;
  text-align: center;
  animation: knn-late 1.5s steps(1);
}
@keyframes knn-late {
  from {
    opacity: 0;
  }
}
`,""]),t.d(e,{},{A:i})},27(n){n.exports=function(n){var e=[];return e.toString=function(){return this.map(function(e){var t="",o=void 0!==e[5];return e[4]&&(t+="@supports (".concat(e[4],") {")),e[2]&&(t+="@media ".concat(e[2]," {")),o&&(t+="@layer".concat(e[5].length>0?" ".concat(e[5]):""," {")),t+=n(e),o&&(t+="}"),e[2]&&(t+="}"),e[4]&&(t+="}"),t}).join("")},e.i=function(n,t,o,r,a){"string"==typeof n&&(n=[[null,n,void 0]]);var i={};if(o)for(var s=0;s<this.length;s++){var p=this[s][0];null!=p&&(i[p]=!0)}for(var l=0;l<n.length;l++){var c=[].concat(n[l]);o&&i[c[0]]||(void 0!==a&&(void 0===c[5]||(c[1]="@layer".concat(c[5].length>0?" ".concat(c[5]):""," {").concat(c[1],"}")),c[5]=a),t&&(c[2]&&(c[1]="@media ".concat(c[2]," {").concat(c[1],"}")),c[2]=t),r&&(c[4]?(c[1]="@supports (".concat(c[4],") {").concat(c[1],"}"),c[4]=r):c[4]="".concat(r)),e.push(c))}},e}},26(n){n.exports=function(n){return n[1]}},18(n,e,t){t.r(e);var o=t(19),r=t.n(o),a=t(20),i=t.n(a),s=t(21),p=t.n(s),l=t(22),c=t.n(l),d=t(23),u=t.n(d),k=t(24),f=t.n(k),m=t(25),h={};h.styleTagTransform=f(),h.setAttributes=c(),h.insert=p().bind(null,"head"),h.domAPI=i(),h.insertStyleElement=u(),r()(m.A,h);let v=m.A&&m.A.locals?m.A.locals:void 0;t.d(e,{},{default:v})},19(n){var e=[];function t(n){for(var t=-1,o=0;o<e.length;o++)if(e[o].identifier===n){t=o;break}return t}function o(n,o){for(var r={},a=[],i=0;i<n.length;i++){var s=n[i],p=o.base?s[0]+o.base:s[0],l=r[p]||0,c="".concat(p," ").concat(l);r[p]=l+1;var d=t(c),u={css:s[1],media:s[2],sourceMap:s[3],supports:s[4],layer:s[5]};if(-1!==d)e[d].references++,e[d].updater(u);else{var k=function(n,e){var t=e.domAPI(e);return t.update(n),function(e){e?(e.css!==n.css||e.media!==n.media||e.sourceMap!==n.sourceMap||e.supports!==n.supports||e.layer!==n.layer)&&t.update(n=e):t.remove()}}(u,o);o.byIndex=i,e.splice(i,0,{identifier:c,updater:k,references:1})}a.push(c)}return a}n.exports=function(n,r){var a=o(n=n||[],r=r||{});return function(n){n=n||[];for(var i=0;i<a.length;i++){var s=t(a[i]);e[s].references--}for(var p=o(n,r),l=0;l<a.length;l++){var c=t(a[l]);0===e[c].references&&(e[c].updater(),e.splice(c,1))}a=p}}},21(n){var e={};n.exports=function(n,t){var o=function(n){if(void 0===e[n]){var t=document.querySelector(n);if(window.HTMLIFrameElement&&t instanceof window.HTMLIFrameElement)try{t=t.contentDocument.head}catch(n){t=null}e[n]=t}return e[n]}(n);if(!o)throw Error("Couldn't find a style target. This probably means that the value for the 'insert' parameter is invalid.");o.appendChild(t)}},23(n){n.exports=function(n){var e=document.createElement("style");return n.setAttributes(e,n.attributes),n.insert(e,n.options),e}},22(n,e,t){n.exports=function(n){var e=t.nc;e&&n.setAttribute("nonce",e)}},20(n){n.exports=function(n){if("u"<typeof document)return{update:function(){},remove:function(){}};var e=n.insertStyleElement(n);return{update:function(t){var o,r,a;o="",t.supports&&(o+="@supports (".concat(t.supports,") {")),t.media&&(o+="@media ".concat(t.media," {")),(r=void 0!==t.layer)&&(o+="@layer".concat(t.layer.length>0?" ".concat(t.layer):""," {")),o+=t.css,r&&(o+="}"),t.media&&(o+="}"),t.supports&&(o+="}"),(a=t.sourceMap)&&"u">typeof btoa&&(o+="\n/*# sourceMappingURL=data:application/json;base64,".concat(btoa(unescape(encodeURIComponent(JSON.stringify(a))))," */")),n.styleTagTransform(o,e,n.options)},remove:function(){var n;null===(n=e).parentNode||n.parentNode.removeChild(n)}}}},24(n){n.exports=function(n,e){if(e.styleSheet)e.styleSheet.cssText=n;else{for(;e.firstChild;)e.removeChild(e.firstChild);e.appendChild(document.createTextNode(n))}}}}]);